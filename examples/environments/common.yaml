# What every environment shares. Render all of them with:
#   manifestry render examples/web examples/environments
apiVersion: manifestry/v1
kind: ParameterSet
metadata:
  name: shop
spec:
  values:
    image:
      repository: example.com/shop
      tag: 1.10
    service:
      port: 8080
    resources:
      requests: {cpu: 100m, memory: 128Mi}
    ingress:
      enabled: true
      className: nginx
    volumes:
      - name: database
        secret: {secretName: shop-database}
    volumeMounts:
      - {name: database, mountPath: /etc/database, readOnly: true}
---
apiVersion: manifestry/v1
kind: Component
metadata:
  name: database-login
spec:
  description: The Secret that the web server mounts
  values:
    host: postgres
    user: shop
  parameters:
    - {name: password, required: true}
  resources:
    - apiVersion: v1
      kind: Secret
      metadata:
        name: ${{ app.name }}-database
      stringData:
        # Computed from a secret, so it is masked wherever the password is.
        url: postgres://${{ values.user }}:${{ values.password }}@${{ values.host }}/shop
