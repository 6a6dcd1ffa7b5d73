"""CSS selectors for the parts of the editor's window."""

STATUS = '[id="awagc.awagc.status"]'
NOTIFICATIONS = ".notifications-center"
BELL = '[id="status.notifications"]'
DIALOG = ".monaco-dialog-box"
HOVER = ".workbench-hover"
CHOICES = ".quick-input-list .monaco-list-row"
MESSAGE = ".notification-list-item-message"
CLEAR_ALL = NOTIFICATIONS + " .codicon-notifications-clear-all"
EDITORS = ".part.editor"
