apiVersion: apps/v1
kind: Deployment
metadata:
  name: mullion-server
spec:
  # KILL and SHOW PROCESSLIST know one process's connections.
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: mullion-server
  template:
    metadata:
      labels:
        app.kubernetes.io/name: mullion-server
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 9999
        runAsGroup: 9999
        fsGroup: 9999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: server
          image: mullion:local
          imagePullPolicy: IfNotPresent
          command: [/opt/mullion/bin/mullion]
          args:
            - server
            - --warehouse=/var/lib/mullion/warehouse
            # The operator names this service after the FlinkDeployment.
            - --cluster=mullion-session-rest:8081
            - -Dparallelism.default=4
            - --bind=0.0.0.0
            - --port=9030
            - --require-tls
          env:
            - name: MULLION_ROOT_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: mullion-root
                  key: password
          envFrom:
            - secretRef:
                name: mullion-s3
                optional: true
          ports:
            - name: mysql
              containerPort: 9030
          startupProbe:
            tcpSocket: {port: mysql}
            periodSeconds: 2
            failureThreshold: 90
          readinessProbe:
            tcpSocket: {port: mysql}
          livenessProbe:
            tcpSocket: {port: mysql}
            failureThreshold: 6
          # The launcher sizes the JVM from the memory limit.
          resources:
            requests: {cpu: 1, memory: 3Gi}
            limits: {memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: warehouse
              mountPath: /var/lib/mullion
            - name: scratch
              mountPath: /tmp
      volumes:
        - name: warehouse
          persistentVolumeClaim:
            claimName: mullion-warehouse
        - name: scratch
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: mullion
spec:
  selector:
    app.kubernetes.io/name: mullion-server
  ports:
    - name: mysql
      port: 9030
      targetPort: mysql
---
# This port asks for a password, so it is open to all.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mullion-server
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: mullion-server
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 9030
