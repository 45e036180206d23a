"""Speed and memory, measured against the tests' loopback stand-ins. See docs/performance.md."""
