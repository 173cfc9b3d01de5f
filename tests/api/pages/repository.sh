# A repository of Argo CD's, in which a chart of Applications is itself applied by one. `commit` takes an author and a message.
mkdir -p repo/charts/{group,web}/templates repo/clusters/{prod,staging} && cd repo && git init -q -b main
cat > manifestry.yaml <<'END'
apiVersion: manifestry/v1
kind: Repository
spec:
  urls: [https://example.com/acme/deploy]
  clusters:
    - {name: prod, kubernetes: "1.34", roots: [{path: clusters/prod, namespace: argocd}]}
    - {name: staging, kubernetes: "1.34", roots: [{path: clusters/staging, namespace: argocd}]}
    - {name: edge, kubernetes: "1.34", server: https://edge.example.com}
END
for chart in group web; do printf 'apiVersion: v2\nname: %s\nversion: 1.0.0\n' $chart > charts/$chart/Chart.yaml; done
for cluster in prod staging; do
  printf 'catalog: {tag: 3.2.0}\ncheckout: {tag: 1.9.0, apiKey: hunter2-of-the-shop}\nsearch: {tag: 0.18.4}\n' \
    > charts/group/shop-$cluster.yaml
  printf 'gateway: {tag: 2.4.1}\n' > charts/group/platform-$cluster.yaml
  for group in platform shop; do
    cat > clusters/$cluster/$group.yaml <<END
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: $group}
spec:
  project: default
  destination: {name: in-cluster, namespace: argocd}
  source: {repoURL: "https://example.com/acme/deploy", path: charts/group, helm: {valueFiles: [$group-$cluster.yaml]}}
END
  done
done
echo 'cache: {tag: 7.0.1, cluster: edge}' >> charts/group/platform-prod.yaml
cat > charts/group/templates/applications.yaml <<'END'
{{- range $name, $values := .Values }}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: {{ $name }}}
spec:
  project: default
  destination: {name: {{ $values.cluster | default "in-cluster" }}, namespace: {{ $name }}}
  source:
    repoURL: https://example.com/acme/deploy
    path: charts/web
    helm:
      valuesObject: {{ toJson $values }}
{{- end }}
END
printf 'memory: 256Mi\nproxy: 1.27.0\n' > charts/web/values.yaml
cat > charts/web/templates/web.yaml <<'END'
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: registry.example.com/{{ .Release.Name }}:{{ required "a tag is needed" .Values.tag }}
          resources: {limits: {memory: {{ .Values.memory }}}}
        - name: proxy
          image: registry.example.com/proxy:{{ .Values.proxy }}
{{- with .Values.apiKey }}
---
{apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {apiKey: {{ . }}}}
{{- end }}
END
commit Ada 'Describe the repository' && manifestry apply

printf 'memory: 512Mi\nproxy: 1.28.2\n' > charts/web/values.yaml
commit Ben 'Upgrade the proxy, and give each service more memory' && manifestry apply

sed -i.old 's/1.9.0/1.10.0/; s/of-the-shop/rotated-key/' charts/group/shop-prod.yaml && rm charts/group/*.old
commit Eve 'Release checkout 1.10.0' && manifestry apply
