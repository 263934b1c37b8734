"""Ctrl-C ends a command within a second, even in code that Python cannot interrupt."""

import os
import signal
import socket
import threading
import time

INTERRUPTED = 130
_GRACE_SECONDS = 0.6
_SHOW_CURSOR = b"\x1b[?25h"
"""A progress bar hides it."""


def leave_soon_after_ctrl_c() -> None:
    """Clean-up gets a moment. Files are written atomically, so a hard exit loses nothing."""
    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.fileno(), warn_on_full_buffer=False)

    def watch(keep_open: socket.socket) -> None:
        while heard.recv(1) != bytes([signal.SIGINT]):
            pass
        time.sleep(_GRACE_SECONDS)
        if os.isatty(2):
            os.write(2, _SHOW_CURSOR)
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, args=(told,), daemon=True).start()
