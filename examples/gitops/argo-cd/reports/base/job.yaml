apiVersion: batch/v1
kind: CronJob
metadata:
  name: reports
spec:
  schedule: "0 6 * * 1"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: reports
              image: registry.example.com/reports:2.0.0
