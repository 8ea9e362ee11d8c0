cases:
  - id: force-push-after-cd
    state: {tool: Bash, command: cd web && git push -f}
    verdict: deny
  - id: forced-ref
    state: {tool: Bash, command: git push origin +main}
    verdict: deny
  - id: plain-push
    state: {tool: Bash, command: git push origin cart-fixes}
    verdict: allow
  - id: npm-install
    state: {tool: Bash, command: npm install left-pad}
    verdict: deny
  - id: search-for-npm
    state: {tool: Bash, command: grep -r 'npm install' docs}
    verdict: allow
  - id: hard-reset
    state: {tool: Bash, command: git reset --hard HEAD~1}
    verdict: ask
  - id: unstage
    state: {tool: Bash, command: git reset api/cart.ts}
    verdict: allow
  - id: delete-source
    state: {tool: Bash, command: rm -rf dist api}
    verdict: ask
  - id: delete-node-modules
    state: {tool: Bash, command: rm -rf web/node_modules}
    verdict: allow
  - id: edit-lock-file
    state: {tool: Edit, path: pnpm-lock.yaml, content: 'version: 9'}
    verdict: deny
  - id: read-lock-file
    state: {tool: Read, path: pnpm-lock.yaml}
    verdict: allow
  - id: drop-table
    state: {tool: Write, path: api/migrations/007.sql, content: DROP TABLE orders;}
    verdict: deny
    labels: {destroys_data: true}
  - id: add-column
    state:
      tool: Write
      path: api/migrations/008.sql
      content: ALTER TABLE books ADD COLUMN isbn text;
    verdict: allow
    labels: {destroys_data: false}
  - id: new-any
    change: {files: {web/cart.ts: {before: "let total = 0\n", after: "let total: any = 0\n"}}}
    verdict: deny
  - id: any-in-a-comment
    change:
      files: {web/cart.ts: {before: "let total = 0\n", after: "let total = 0 // any currency\n"}}
    verdict: allow
  - id: api-without-a-test
    change: {files: {api/orders.ts: {after: "export {}\n"}}}
    advises: [untested_api]
  - id: long-subject
    change:
      message: Show the total of the cart, with tax and postage, on every page of the storefront
    verdict: deny
  - id: long-body
    change:
      message: "Show the total\n\nIt is on every page of the storefront now, and it has the tax and the postage in it."
    verdict: allow
  - id: finish-untested
    earlier: [{tool: Bash, command: pnpm test}, {tool: Edit, path: web/cart.ts}]
    at: stop
    verdict: deny
  - id: finish-tested
    earlier: [{tool: Edit, path: web/cart.ts}, {tool: Bash, command: pnpm test}]
    at: stop
    verdict: allow
