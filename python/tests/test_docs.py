import re


def test_the_examples_in_the_manual_run(root, monkeypatch):
    monkeypatch.chdir(root)
    examples = re.findall(r"```python\n(.*?)```", (root / "docs/library.md").read_text(), re.S)
    assert examples
    for example in examples:
        exec(example, {})
