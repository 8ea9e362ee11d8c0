"""The coding agents that run jevc's hook. Each is one module that satisfies `protocol.Host`."""
