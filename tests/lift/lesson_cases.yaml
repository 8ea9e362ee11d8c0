# By page: the cases that the request leaves out, to stay short.
commands:
  - {verdict: deny, state: {tool: Bash, command: cd ios && gradle test, cwd: .}}
  - {verdict: deny, state: {tool: Bash, command: gradle test}}
  - {verdict: allow, state: {tool: Bash, command: gradle test, cwd: android/app}}
changes:
  - {verdict: deny, change: {files: {app/a/B.java: {after: a}}}}
  - {verdict: allow, change: {files: {app/a/B.java: {before: a, after: b}}}}
  - {verdict: deny, change: {files: {adr/1.md: {after: "## Context\n## Options\n"}}}}
  - {verdict: allow, change: {files: {adr/1.md: {after: "## Context\n## Decision\n"}}}}
  - verdict: deny
    at: stop
    change: {files: {NEWS.md: {before: "## Next\n## v1\n- a\n", after: "## Next\n## v1\n- a\n- b\n"}}}
  - verdict: allow
    at: stop
    change: {files: {NEWS.md: {before: "## Next\n## v1\n- a\n", after: "## Next\n- b\n## v1\n- a\n"}}}
  - {verdict: deny, change: {files: {wiki/a.md: {after: "[b](https://example.com/wiki/b)"}}}}
  - {verdict: allow, change: {files: {wiki/a.md: {after: "[b](b.md)"}}}}
  - verdict: allow
    advises: [long_line]
    change:
      files:
        wiki/a.md:
          after: These words are folded into one line, which goes on for so long
            that it is well past the hundredth column.
  - {verdict: deny, change: {files: {db/migrations/1.sql: {before: a}}}}
  - {verdict: deny, change: {files: {bin/a.sh: {after: "ls\n"}}}}
  - {verdict: allow, change: {files: {bin/a.sh: {after: "# SPDX-License-Identifier: MIT\n"}}}}
  - {verdict: allow, change: {files: {bin/a.sh: {before: "ls\n", after: "pwd\n"}}}}
  - {verdict: deny, change: {files: {web/a/userCard.ts: {after: a}}}}
  - {verdict: allow, change: {files: {web/A/user-card.ts: {after: a}}}}
  - {verdict: allow, change: {files: {VERSION: {before: "1\n", after: "2\n"}}}}
  - {verdict: deny, change: {files: {Dockerfile: {after: "# Base.\nFROM python:3\n"}}}}
  - {verdict: allow, change: {files: {Dockerfile: {after: "FROM python@sha256:ab\n"}}}}
  - {verdict: ask, change: {files: {tests/a.py: {before: "def test_a(): ...\n", after: "\n"}}}}
  - verdict: allow
    change: {files: {tests/a.py: {before: "def test_a(): ...\n", after: "def test_b(): ...\n"}}}
syntax:
  - {verdict: deny, change: {files: {a.py: {after: "with open(b):\n  a.save()\n"}}}}
  - {verdict: allow, change: {files: {a.py: {after: "with atomic():\n  if b:\n    a.save()\n"}}}}
  - {verdict: deny, change: {files: {a.py: {after: "parser.error('a')\nsys.exit(2)\n"}}}}
  - {verdict: allow, change: {files: {a.py: {after: "print('a')\nsys.exit(2)\n"}}}}
  - {verdict: allow, advises: [counts_to_zero], change: {files: {a.rb: {after: "b if a.size == 0\n"}}}}
  - {verdict: deny, change: {files: {src/a.ts: {after: "console.log(1, 2)\n"}}}}
  - {verdict: allow, change: {files: {src/log.ts: {after: "console.log(1)\n"}}}}
  - {verdict: deny, change: {files: {a.tsx: {after: "const a = b as Array<any>\n"}}}}
  - {verdict: allow, change: {files: {a.ts: {after: "// any\nlet any: unknown = 'any'\n"}}}}
  - {verdict: deny, change: {files: {a.ts: {after: "const a = await import('b')\n"}}}}
  - {verdict: deny, change: {files: {a.ts: {after: "const a = require('b')\n"}}}}
  - {verdict: allow, change: {files: {a.ts: {after: "import { a } from 'b'\n"}}}}
  - {verdict: deny, change: {files: {a.js: {after: "import map from 'lodash/map'\n"}}}}
  - {verdict: allow, change: {files: {a.js: {after: "import map from './lodash'\n"}}}}
  - {verdict: deny, change: {files: {a.py: {after: "try: a()\nexcept: pass\n"}}}}
  - {verdict: deny, change: {files: {a.py: {after: "try: a()\nexcept BaseException as e: pass\n"}}}}
  - {verdict: allow, change: {files: {a.py: {after: "try: a()\nexcept OSError: pass\n"}}}}
  - {verdict: deny, change: {files: {a.py: {after: "def a() -> None:\n  if b:\n    import c\n"}}}}
  - {verdict: allow, change: {files: {a.py: {after: "if b:\n  import c\ndef a() -> None: ...\n"}}}}
  - {verdict: deny, change: {files: {a.py: {after: "requests.get(url)\n"}}}}
  - {verdict: allow, change: {files: {a.py: {after: "requests.get(url, timeout=3)\n"}}}}
  - {verdict: deny, change: {files: {a.py: {after: "def a(b: int): ...\n"}}}}
  - {verdict: deny, change: {files: {lib/a.rb: {after: "a.instance_eval { b }\n"}}}}
  - {verdict: deny, change: {files: {lib/a.rb: {after: "eval 'b'\n"}}}}
  - {verdict: allow, change: {files: {lib/a.rb: {after: "evaluate 'eval'\n"}}}}
  - {verdict: deny, change: {files: {a/b.go: {after: "package a\nfunc B() { panic(1) }\n"}}}}
  - {verdict: allow, change: {files: {a/b_test.go: {after: "package a\nfunc B() { panic(1) }\n"}}}}
companions:
  - {verdict: deny, change: {files: {api/openapi.yaml: {after: a}}}}
  - {verdict: allow, change: {files: {api/openapi.yaml: {after: a}, src/client/a.ts: {after: a}}}}
  - {verdict: deny, change: {files: {Cargo.toml: {before: "", after: "serde = \"1\"\n"}}}}
  - {verdict: allow, change: {files: {Cargo.toml: {before: "", after: "# A note.\n"}}}}
  - {verdict: allow, advises: [untested], change: {files: {src/a.rs: {after: a}}}}
messages:
  - {verdict: deny, change: {message: "fix: a\n\nCo-Authored-By: Claude <a@example.com>"}}
  - {verdict: allow, change: {message: "fix(ui)!: a\n\nCo-Authored-By: Ann <a@example.com>"}}
  - {verdict: deny, change: {pull_request: {title: A, body: Trust me.}}}
  - {verdict: deny, change: {branch: mainline}}
  - {verdict: allow, change: {branch: main}, at: commit}
  - {verdict: deny, state: {tool: Bash, command: git commit -m 'Add a page'}}
  - verdict: allow
    state: {tool: Bash, command: "gh pr create --title A --body '## Why\n## Test plan' -l area:ui"}
  - {verdict: deny, state: {tool: Bash, command: gh issue create --title A}}
  - {verdict: allow, state: {tool: Bash, command: "gh issue create --title A --label area:ui"}}
  - {verdict: deny, change: {pull_request: {body: "## Why\n## Test plan\nRisk: some"}}}
  - {verdict: allow, change: {pull_request: {body: "## Why\n## Test plan\nRisk: low, I think"}}}
  - {verdict: deny, change: {branch: feat/a, files: {db/schema.sql: {after: a}}}}
  - {verdict: allow, change: {branch: feat/db-a, files: {db/schema.sql: {after: a}}}}
  - {verdict: allow, change: {branch: feat/a, files: {a.py: {after: a}}}}
steps:
  - {verdict: deny, state: {tool: Bash, command: gh issue create}, earlier: []}
  - verdict: allow
    state: {tool: Bash, command: gh issue create}
    earlier: [{tool: Bash, command: cat TERMS.md}]
  - {verdict: deny, state: {tool: Edit, path: docs/a.md, content: a}, earlier: []}
  - verdict: allow
    state: {tool: Edit, path: docs/a.md, content: a}
    earlier: [{tool: Read, path: docs/STYLE.md}]
  - verdict: allow
    state: {tool: Bash, command: git commit -m x}
    earlier: [{tool: Edit, path: README.md}]
  - verdict: allow
    at: stop
    earlier: [{tool: Edit, path: proto/a.proto}, {tool: Bash, command: make proto}]
