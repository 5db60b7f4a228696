apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: mullion-script
spec:
  job:
    jarURI: local:///opt/flink/usrlib/mullion-job.jar
    entryClass: dev.mullion.cli.job.ScriptJob
    args:
      - --warehouse
      - /var/lib/mullion/warehouse
      - -f
      - /opt/mullion/examples/tour.sql
      - --run-id
      - tour-1
    parallelism: 2
    upgradeMode: savepoint
  flinkConfiguration:
    # The operator's default allows one job, and each load or query of a script is one.
    execution.submit-failed-job-on-application-error: "false"
    execution.checkpointing.interval: 1 min
    execution.checkpointing.dir: file:///var/lib/flink/checkpoints
    execution.checkpointing.savepoint-dir: file:///var/lib/flink/savepoints
    high-availability.type: kubernetes
    high-availability.storageDir: file:///var/lib/flink/ha
    taskmanager.numberOfTaskSlots: "2"
    taskmanager.rpc.port: "6122"
  jobManager:
    resource: {cpu: 1, memory: 2048m}
  taskManager:
    resource: {cpu: 2, memory: 4096m}
