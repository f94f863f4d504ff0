"""What app.py puts around the pages: the card's routes, the guard, and the start."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from alcore.errors import AlcoreError
from alcore.ui import api, desks, mending
from alcore.ui.browse import api as browse
from alcore.ui.guard import Guard
from alcore.ui.launch import wishes
from alcore.ui.learn import api as learn
from alcore.ui.quality import api as quality
from alcore.ui.race import api as race

SCRIPT = Path(__file__).with_name("main.py")
ROUTES = [*api.ROUTES, *browse.ROUTES, *quality.ROUTES, *race.ROUTES, *learn.ROUTES]
MIDDLEWARE = [Middleware(Guard)]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    mending.spare_the_terminal()
    address = f"http://127.0.0.1:{st.get_option('server.port')}"
    print(f"alcore is open at {address}. To stop it, press Ctrl+C here.", flush=True)
    if wishes.browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    threading.Thread(target=_warm_up, daemon=True).start()
    yield


def on_script_error(error: Exception) -> bool:
    """Show a sentence where Streamlit would show a traceback."""
    if isinstance(error, AlcoreError):
        mending.show(error)
    else:
        st.error("Something went wrong in the app; your answers are saved, so reload the page.")
    return True


def _warm_up() -> None:
    """Load the slow libraries while the browser loads its own, unless a question can do without."""
    if not (wishes.project and desks.of(wishes.project).dealer.bookmarked):
        import_module("alcore.project.beliefs")
