"""The release. `.claude-plugin/plugin.json` and CHANGELOG.md name the same one."""

__version__ = "0.3.1"
