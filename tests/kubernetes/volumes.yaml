apiVersion: v1
kind: Pod
metadata: {name: mounting}
spec:
  volumes:
    - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
    - {name: host, hostPath: {path: /var/log, type: Directory}}
    - {name: disk, persistentVolumeClaim: {claimName: disk}}
  containers:
    - name: app
      image: app:1
      securityContext: {privileged: true}
      volumeMounts:
        - {name: scratch, mountPath: /tmp, subPath: app, readOnly: true, recursiveReadOnly: Enabled}
        - {name: host, mountPath: /logs, subPathExpr: $(POD), mountPropagation: Bidirectional}
      volumeDevices: [{name: disk, devicePath: /dev/data}]
---
apiVersion: v1
kind: Pod
metadata: {name: files}
spec:
  serviceAccountName: web
  containers: [{name: app, image: "app:1"}]
  volumes:
    - {name: a, configMap: {name: settings, defaultMode: 420, items: [{key: a, path: etc/a, mode: 256}]}}
    - {name: b, secret: {secretName: keys, defaultMode: 256, items: [{key: b, path: b}]}}
    - name: c
      downwardAPI:
        items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}}
          - {path: cpu, mode: 292, resourceFieldRef: {containerName: app, resource: limits.cpu, divisor: 1m}}
    - name: d
      projected:
        defaultMode: 420
        sources:
          - configMap: {name: settings, items: [{key: a, path: a}]}
          - secret: {name: keys, items: [{key: b, path: b}]}
          - downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
          - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 3600}
---
apiVersion: v1
kind: Pod
metadata: {name: provisioned}
spec:
  containers: [{name: app, image: "app:1"}]
  volumes:
    - {name: a, csi: {driver: disk.example.com, volumeAttributes: {size: small}, nodePublishSecretRef: {name: keys}}}
    - name: b
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {use: scratch}}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    - {name: c, nfs: {server: files.example.com, path: /export}}
    - {name: d, gitRepo: {repository: "https://example.com/site.git", directory: site}}
    - {name: e, image: {reference: "data:1", pullPolicy: Always}}
---
apiVersion: v1
kind: Pod
metadata: {name: cloud-disks}
spec:
  containers: [{name: app, image: "app:1"}]
  volumes:
    - {name: a, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
    - {name: b, gcePersistentDisk: {pdName: disk, partition: 1}}
    - {name: c, azureDisk: {diskName: d, diskURI: /subscriptions/1/disks/d, kind: Managed, cachingMode: None}}
    - {name: d, azureFile: {secretName: keys, shareName: share}}
    - {name: e, cinder: {volumeID: "1", secretRef: {name: keys}}}
    - {name: f, vsphereVolume: {volumePath: disk.vmdk}}
    - {name: g, photonPersistentDisk: {pdID: "1"}}
---
apiVersion: v1
kind: Pod
metadata: {name: network-disks}
spec:
  containers: [{name: app, image: "app:1"}]
  volumes:
    - name: a
      iscsi:
        targetPortal: 10.0.0.1:3260
        iqn: iqn.2020-01.com.example:disk
        initiatorName: iqn.2020-01.com.example:node
        lun: 1
        chapAuthSession: true
        secretRef: {name: chap}
    - {name: b, fc: {targetWWNs: ["500a"], lun: 1}}
    - {name: c, rbd: {monitors: ["10.0.0.1:6789"], image: disk, secretRef: {name: ceph}}}
    - {name: d, cephfs: {monitors: ["10.0.0.1:6789"], path: /}}
    - {name: e, glusterfs: {endpoints: gluster, path: disk}}
    - {name: f, flexVolume: {driver: example/lvm, options: {size: 1G}}}
    - {name: g, flocker: {datasetName: disk}}
    - {name: h, quobyte: {registry: "registry:7861", volume: disk, tenant: shop}}
    - {name: i, portworxVolume: {volumeID: "1"}}
    - {name: j, scaleIO: {gateway: gate, system: sys, volumeName: disk, secretRef: {name: keys}}}
    - {name: k, storageos: {volumeName: disk, volumeNamespace: shop, secretRef: {name: keys}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: by-driver}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOncePod]
  volumeMode: Block
  storageClassName: fast
  volumeAttributesClassName: gold
  persistentVolumeReclaimPolicy: Retain
  mountOptions: [noatime]
  claimRef: {namespace: shop, name: disk}
  csi:
    driver: disk.example.com
    volumeHandle: "1"
    nodeStageSecretRef: {name: keys, namespace: shop}
    nodePublishSecretRef: {name: keys, namespace: shop}
    controllerExpandSecretRef: {name: keys, namespace: shop}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  local: {path: /mnt/disk}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: host, operator: In, values: [node-1]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: shared}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  azureFile: {secretName: keys, secretNamespace: shop, shareName: share}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: restored}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}, limits: {storage: 2Gi}}
  storageClassName: fast
  volumeAttributesClassName: gold
  volumeMode: Filesystem
  volumeName: local
  selector: {matchLabels: {tier: fast}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: populated}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  dataSourceRef: {apiGroup: example.com, kind: Archive, name: seed}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: example.com/Disk
parameters: {type: ssd}
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
mountOptions: [noatime]
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: gold}
driverName: disk.example.com
parameters: {iops: "5000"}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.example.com}
spec:
  attachRequired: false
  fsGroupPolicy: File
  volumeLifecycleModes: [Persistent]
  tokenRequests: [{audience: vault, expirationSeconds: 3600}]
