import gc
import os
import shutil
import sys
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings
from sqlalchemy import make_url

from gpal.service import Database
from tests import postgres
from tests.mt_servers import KEY, MtServer
from tests.server import Server

# Tests run side by side; threads within each would only get in one another's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

os.environ.setdefault("NUMBA_NUM_THREADS", "2")

# At Python's default, a fifth of the time goes on searching the libraries' objects for garbage.
gc.set_threshold(50_000)

ON_BOTH_DATABASES = "store", "service", "faults"
#: These spend their time on fitting models, and other tests run their queries on PostgreSQL.
ON_SQLITE_ALONE = {"test_one_rule", "test_payoff", "test_slow_inputs", "test_team_work"}
SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

# `make test` leaves out what is marked `slow`: by hand, or by one of these rules.
SLOW_FIXTURES = {"chromium_path", "own_server", "postgres_programs", "scheduler", "shared_data"}
SLOW_TESTS = [
    "tests/browser/*",
    "tests/faults/*",
    "tests/learning/simulation/test_workers.py::*",
    "tests/released/test_surface.py::*",
    # These fit many models. The quick suite drives the trainer by command and over a real server.
    "tests/service/lab/*",
    "tests/service/people/test_team*",
    "tests/service/estimating/test_odd_labels.py::*",
    "tests/service/estimating/test_quotes.py::*answers_from_what_it_saved*",
    "tests/service/trainer/*",
    # These start worker processes, or build large databases.
    "tests/service/projects/test_one_job.py::*[[]sqlite-[1-9]*",
    "tests/service/estimating/test_one_rule.py::*",
    "tests/store/test_backups.py::*",
    "tests/store/test_plans.py::*",
    "tests/web/api/test_leaks.py::*",
    "tests/web/api/test_quotes.py::*",
    "tests/web/api/test_managing.py::*from_creation_to_export",
    "tests/web/views/test_quoting.py::*",
    # These compile numba's kernels.
    "tests/cli/test_any_text.py::*",
    "tests/gp/test_structural.py::*recovered*",
    "tests/learning/models/test_text_kernels.py::*",
]
#: A test that calls one of these needs PyTorch, or spaCy, which loads PyTorch if it is there.
TORCH_CALLS, SPACY_CALLS = {"aligner_folder", "encoder_folder", "embed"}, {"parser_folder"}

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


def skip_outside_ci(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def calls(item, names):
    return not names.isdisjoint(item.function.__code__.co_names)


def is_slow(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return (
        parameters.get("database_kind") == "postgres"
        or not SLOW_FIXTURES.isdisjoint(item.fixturenames)
        or any(fnmatch(item.nodeid, pattern) for pattern in SLOW_TESTS)
        or calls(item, TORCH_CALLS | SPACY_CALLS)
    )


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in filter(is_slow, items):
        item.add_marker("slow")


def pytest_collection_finish():
    gc.freeze()


def pytest_runtest_setup(item):
    if calls(item, TORCH_CALLS) and not find_spec("sentence_transformers"):
        skip_outside_ci("PyTorch and sentence-transformers are missing: `make test-all` adds them")


@pytest.fixture(autouse=True)
def quick_suite_needs_no_torch(pytestconfig):
    yield
    if pytestconfig.option.markexpr == "not slow" and sys.modules.get("torch"):
        pytest.fail("This test, or an earlier one, imported PyTorch. Mark that test slow.")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["GPAL_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        skip_outside_ci("the public data is not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def chromium_path():
    for name in ("chromium", "chromium-browser"):
        if path := shutil.which(name):
            return path
    return skip_outside_ci("there is no Chromium on PATH")


@pytest.fixture(scope="session")
def firefox_paths():
    paths = shutil.which("firefox"), shutil.which("geckodriver")
    return paths if all(paths) else skip_outside_ci("Firefox and geckodriver are not both on PATH")


def pytest_generate_tests(metafunc):
    if (
        "db" in metafunc.fixturenames
        and metafunc.definition.path.relative_to(Path(__file__).parent).parts[0]
        in ON_BOTH_DATABASES
        and metafunc.definition.path.stem not in ON_SQLITE_ALONE
    ):
        metafunc.parametrize("database_kind", ["sqlite", "postgres"])


@pytest.fixture(scope="session")
def postgres_programs():
    return postgres.programs() or skip_outside_ci("PostgreSQL is not installed")


@pytest.fixture(scope="session")
def postgres_server(postgres_programs):
    with postgres.Postgres() as running:
        yield running


@pytest.fixture
def database_kind():
    return "sqlite"


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    """An empty database. Copying it is far quicker than running the migrations."""
    path = tmp_path_factory.mktemp("template") / "gpal.sqlite"
    Database(str(path)).close()
    return path


@pytest.fixture(scope="session")
def postgres_template(postgres_server):
    url = postgres_server.new_database()
    Database(url).close()
    return make_url(url).database


@pytest.fixture
def db(tmp_path, database_kind, request):
    template = request.getfixturevalue(f"{database_kind}_template")
    if database_kind == "postgres":
        database = Database(request.getfixturevalue("postgres_server").new_database(template))
    else:
        database = Database(str(shutil.copy(template, tmp_path)))
    yield database
    database.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared by many tests: each makes its own project, and none stops it."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def own_server(tmp_path, db):
    """A cold server on an empty database, which the test may kill and start again."""
    with Server(tmp_path, db) as running:
        yield running


@pytest.fixture(scope="session", autouse=True)
def no_real_mt_service():
    """Whoever runs the tests may have keys of their own."""
    for name in [name for name in os.environ if name.startswith(("DEEPL_", "OPENAI_"))]:
        del os.environ[name]


@pytest.fixture
def mt_server(monkeypatch):
    """A stand-in that both providers' addresses name. DeepL's client retries it with no pause."""
    monkeypatch.setattr("deepl.http_client._BackoffTimer.BACKOFF_INITIAL", 0.0)
    with MtServer() as running:
        for name in ("DEEPL_SERVER_URL", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, running.url)
        for name in ("DEEPL_AUTH_KEY", "OPENAI_API_KEY"):
            monkeypatch.setenv(name, KEY)
        yield running
