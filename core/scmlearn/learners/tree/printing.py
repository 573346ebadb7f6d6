"""A tree as indented questions, which a person can follow on paper."""

from collections.abc import Iterator

from scmlearn.basics.wording import ClassNames, counted
from scmlearn.forms.tree import Leaf, Node, Question, Tree

MOST_COLUMNS_IN_A_LINE = 4


def tree_lines(tree: Tree, classes: ClassNames) -> list[str]:
    if isinstance(tree.root, Leaf):
        return [f"always {classes.of(tree.root.label)}: no question helps enough"]
    lines = [_headline(tree, tree.root, classes), *_indented(tree.root, "  ", "", classes)]
    tests = {question.condition.test for question in tree.questions}
    if tests & {">", "<="}:
        lines.append("A missing number answers no, unless the question asks for it.")
    if "in" in tests:
        lines.append("A new category, or any other that a question does not name, answers no.")
    return lines


def _headline(tree: Tree, root: Question, classes: ClassNames) -> str:
    yes, no = root.yes, root.no
    if isinstance(yes, Leaf) and isinstance(no, Leaf) and yes.label != no.label:
        if len(classes.names) == 2:
            return classes.rule(str(root.condition if yes.label else root.condition.negated()))
        pair = ClassNames((classes.of(no.label), classes.of(yes.label)), classes.label)
        return pair.rule(str(root.condition))
    columns = list(dict.fromkeys(question.condition.column for question in tree.questions))
    if len(columns) > MOST_COLUMNS_IN_A_LINE:
        others = len(columns) - MOST_COLUMNS_IN_A_LINE + 1
        columns[-others:] = [counted(others, "other column")]
    about = " and ".join(filter(None, [", ".join(columns[:-1]), columns[-1]]))
    return f"a tree of {counted(len(tree.questions), 'question')} about {about}"


def _indented(node: Node, indent: str, answer: str, classes: ClassNames) -> Iterator[str]:
    if isinstance(node, Leaf):
        rows = sum(node.counts)
        tally = f"{counted(rows, 'row')}, {counted(rows - node.counts[node.label], 'error')}"
        yield f"{indent}{answer}say {classes.of(node.label)} ({tally})"
    else:
        yield f"{indent}{answer}{node.condition}?"
        yield from _indented(node.yes, indent + "  ", "yes: ", classes)
        yield from _indented(node.no, indent + "  ", "no: ", classes)
