"""`jevc enforce`: the rules, judged on a commit or on a branch."""
