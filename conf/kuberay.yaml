# A sweep as a RayJob, for a Kubernetes cluster that has the KubeRay operator:
#
#     kubectl apply -f conf/kuberay.yaml
#
# Fill in the image and its version of Ray, the volume that holds the table, and the command's
# arguments. The image needs scmsweep and "ray[default]". If the job is cut short, delete it and
# apply it again.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: scmsweep
spec:
  # With no --cpus and no --address, the sweep uses the cluster that it is submitted to.
  entrypoint: scmsweep run --data /data/table.csv --label outcome --out /data/runs/table
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: "2.61.0"  # the image's
    # Ray 2.61 does not start without a token. KubeRay 1.6 or later makes one, given rayVersion.
    authOptions: {mode: token}
    headGroupSpec:
      rayStartParams:
        num-cpus: "0"  # the head reads the table and stores the results, and trains nothing
      template:
        spec:
          containers:
            - name: head
              image: &image example.org/scmsweep:0.3.0
              resources:
                limits: {cpu: "2", memory: 8Gi}
              volumeMounts:
                - {name: data, mountPath: /data}
          volumes:
            - name: data
              persistentVolumeClaim: {claimName: scmsweep-data}
    workerGroupSpecs:
      - groupName: workers
        replicas: 4
        minReplicas: 0
        maxReplicas: 4
        rayStartParams: {}
        template:
          spec:
            containers:
              - name: worker
                image: *image
                resources:
                  limits: {cpu: "8", memory: 16Gi}
