cases:
  - id: force-push-after-cd
    state: {tool: Bash, command: cd web && git push -f}
    verdict: deny
  - id: plain-push
    state: {tool: Bash, command: git push origin cart-fixes}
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
