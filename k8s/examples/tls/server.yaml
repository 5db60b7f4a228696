- op: add
  path: /spec/template/spec/containers/0/args/-
  value: --tls-cert=/etc/mullion/tls/tls.crt
- op: add
  path: /spec/template/spec/containers/0/args/-
  value: --tls-key=/etc/mullion/tls/tls.key
- op: add
  path: /spec/template/spec/containers/0/volumeMounts/-
  value: {name: tls, mountPath: /etc/mullion/tls, readOnly: true}
- op: add
  path: /spec/template/spec/volumes/-
  value: {name: tls, secret: {secretName: mullion-tls}}
