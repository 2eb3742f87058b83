# The examples are a project of their own, so the hooks of a project that they are copied into do not apply.
version: 1
exclude: [parts]
