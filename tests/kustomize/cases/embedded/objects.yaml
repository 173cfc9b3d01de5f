apiVersion: v1
kind: ConfigMap
metadata: {name: a}
data:
  compact: '{"b": {"c": "x", "d": "<&>"}, "a": 1.50}'
  indented: |
    {
        "z": [], "a": 1
    }
  app.yaml: |
    ---
    # top

    # head
    db:   # line
        host: "old"   # why
        port: 5432

        # about the list
        list:
            - a
            # between
            - 'b # c'  # last
            -   x: 1
                y: [1,   2, {a: b}]
            - - n
              - m

    text: |
        one
         # two
    folded: >
      a b
      c
    empty:
    tagged: !include other.yaml
    "long": first
      second

    # end
---
apiVersion: example.com/v1
kind: Kiln
metadata: {name: b}
items: [{config: 'a: 1'}]
