"""Fixtures for tests in which a real engine draws an atlas. A missing engine is a failure, not a skip.

Those from Debian unstable need root, and are skipped without it.
"""

from cli.conftest import inlay, repository, test_data

__all__ = ["inlay", "repository", "test_data"]
