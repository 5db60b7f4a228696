apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: mullion-clickstream
spec:
  job:
    jarURI: local:///opt/flink/usrlib/mullion-job.jar
    entryClass: dev.mullion.cli.job.ScriptJob
    args:
      - --warehouse
      - /var/lib/mullion/warehouse
      - -f
      - /opt/mullion/examples/clickstream.sql
      - --param
      - brokers=kafka.kafka:9092
      - --param
      - topic=clicks
      - --run-id
      - clickstream
    parallelism: 2
    upgradeMode: savepoint
  flinkConfiguration:
    execution.submit-failed-job-on-application-error: "false"
    # Each checkpoint is a commit, so this is how long a click takes to show.
    execution.checkpointing.interval: 1 s
    execution.checkpointing.dir: file:///var/lib/flink/checkpoints
    execution.checkpointing.savepoint-dir: file:///var/lib/flink/savepoints
    # A stream that has failed can go on only from its last checkpoint.
    execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
    # With no limit on the attempts.
    restart-strategy.type: exponential-delay
    high-availability.type: kubernetes
    high-availability.storageDir: file:///var/lib/flink/ha
    taskmanager.numberOfTaskSlots: "2"
    taskmanager.rpc.port: "6122"
  jobManager:
    resource: {cpu: 1, memory: 2048m}
  taskManager:
    resource: {cpu: 2, memory: 4096m}
