apiVersion: example.com/v1
kind: Kiln
metadata: {name: a}
spec: {quoted: "1", plain: 1, patched: 1, word: some}
---
apiVersion: example.com/v1
kind: Kiln
metadata: {name: b}
spec: {quoted: "1", word: "some", ratio: 1.10, large: 9007199254740993}
