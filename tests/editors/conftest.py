"""AWAGC_EDITOR is the path of code-server. AWAGC_VSIX is the package to test, by default build/awagc.vsix."""

import os
import shutil
from pathlib import Path

import pytest
from support.scratch import write


@pytest.fixture
def editor(user, source):
    """Opens a folder or a workspace file in the editor, with the packaged extension, and returns its window."""
    program = os.environ.get("AWAGC_EDITOR")
    if not program:
        pytest.skip("set AWAGC_EDITOR to the path of code-server")
    # Once an editor is named, whatever else is missing is a failure.
    package = Path(os.environ.get("AWAGC_VSIX", source / "build/awagc.vsix")).resolve()
    assert package.is_file(), f"there is no {package}; `npm run package` in client/editors/vscode makes it"
    assert shutil.which("chromedriver"), "chromedriver is not on the PATH"
    from editors.launch import open_editor  # only these tests need Selenium

    write(user.config, 'min_free = "off"\n')  # or a full disk would free what a test means to undo
    return lambda path=None, **options: open_editor(user, Path(program).absolute(), package, path or user.project,
                                                    **options)
