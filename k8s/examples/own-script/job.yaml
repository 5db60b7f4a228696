- op: replace
  path: /spec/job/args
  value:
    - --warehouse
    - /var/lib/mullion/warehouse
    - -f
    - /etc/mullion/sql/daily.sql
    - --param
    - day=2031-03-01
    - --run-id
    - daily-2031-03-01
- op: add
  path: /spec/podTemplate/spec/volumes/-
  value: {name: sql, configMap: {name: daily-sql}}
- op: add
  path: /spec/podTemplate/spec/containers/0/volumeMounts/-
  value: {name: sql, mountPath: /etc/mullion/sql}
