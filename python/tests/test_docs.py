import re
import runpy


def test_the_examples_in_the_manual_run(root, tmp_path, monkeypatch):
    monkeypatch.chdir(root)
    manual = "".join((root / "docs" / page).read_text() for page in ("library.md", "triton.md"))
    examples = re.findall(r"```python\n(.*?)```", manual, re.S)
    assert examples
    for number, example in enumerate(examples):
        # Triton reads a kernel's source from its file.
        (path := tmp_path / f"example{number}.py").write_text(example)
        runpy.run_path(str(path))
