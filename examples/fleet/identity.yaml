# For `manifestry serve --identity`. Keep the issuer of your CI service, and put in your repository's name.
issuers:
  - name: github
    url: https://token.actions.githubusercontent.com
    audience: manifestry
    actor: claims.repository + "@" + claims.ref
    rules:
      - when: claims.repository == "acme/fleet"
        grants: [{namespaces: [platform, dev, staging, prod], permissions: [plan]}]
      - when: claims.repository == "acme/fleet" && claims.event_name == "push" && claims.ref == "refs/heads/main"
        grants: [{namespaces: [platform, dev, staging, prod], permissions: [write]}]
  - name: gitlab
    url: https://gitlab.com
    audience: manifestry
    actor: claims.project_path + "@" + claims.ref
    rules:
      - when: claims.project_path == "acme/fleet"
        grants: [{namespaces: [platform, dev, staging, prod], permissions: [plan]}]
      - when: >-
          claims.project_path == "acme/fleet" && claims.ref_type == "branch" && claims.ref == "main"
          && claims.ref_protected == "true"
        grants: [{namespaces: [platform, dev, staging, prod], permissions: [write]}]
