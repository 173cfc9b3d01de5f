# A replacement's path leads into YAML and JSON, which are printed anew. By way of a `*` it writes nothing.
resources: [objects.yaml]
replacements:
- sourceValue: "12"
  targets:
  - select: {name: a}
    fieldPaths: ['data.app\.yaml.db.host', 'data.[app.yaml].db.list.0', 'data.app\.yaml.db.new.size', data.compact.b.c, data.indented.a]
    options: {create: true}
  - select: {name: b}
    fieldPaths: [items.*.config.a]
- sourceValue: text
  targets: [{select: {name: a}, fieldPaths: ['data.app\.yaml.db.port', data.compact.a]}]
