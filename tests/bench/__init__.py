"""The benchmark. It reports ratios and asserts no speed."""
