- op: test
  path: /spec/template/spec/containers/0/args/1
  value: --warehouse=/var/lib/mullion/warehouse
- op: replace
  path: /spec/template/spec/containers/0/args/1
  value: --warehouse=s3://my-bucket/warehouse
