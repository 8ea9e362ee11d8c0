cases:
  - id: wrapped-push
    state: {tool: Bash, command: in-container git push -f}
    verdict: deny
  - id: print
    change:
      files: {src/a.py: {before: "a = 1\n", after: "print(1)\n"}}
    at: commit
    verdict: deny
  - id: no-test
    change:
      files: {src/a.py: {after: "a = 1\n"}}
    verdict: allow
    advises: [untested]
  - id: renamed-migration
    change:
      files: {old/1.sql: {from: migrations/1.sql, before: "x\n", after: "x\n"}}
    verdict: deny
  - id: held
    change:
      message: Add a cart
      author: A <a@example.com>
      branch: cart
      pull_request: {title: Cart, body: '', labels: [hold]}
    verdict: deny
  - id: commit-after-edit
    earlier: [{tool: Bash, command: make test}, {tool: Edit, path: src/a.py}]
    state: {tool: Bash, command: git commit -m Add}
    verdict: deny
  - id: fixme
    state: {tool: Write, path: notes.txt, content: FIXME}
    verdict: deny
  - id: assertion-gone
    change:
      files: {tests/a.py: {before: "assert a\n", after: ""}}
    verdict: ask
  - id: new-legacy
    change:
      files: {legacy/a.txt: {after: ""}}
    verdict: deny
  - id: small-letter
    change: {message: add a cart}
    verdict: deny
