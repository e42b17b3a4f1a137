import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from port.syntax import ParseError, children, nodes, parse, parse_expression, parse_file, rebuild, walk


def spell(node):
    """The expression as Octave source with every grouping written out."""
    match node:
        case nodes.Number(text) | nodes.Name(text):
            return text
        case nodes.String(value):
            return f"char([{', '.join(str(ord(character)) for character in value)}])"
        case nodes.Colon():
            return ":"
        case nodes.End():
            return "end"
        case nodes.Paren(inner):
            return spell(inner)
        case nodes.Unary(op, operand):
            return f"({op}({spell(operand)}))"
        case nodes.Postfix(op, operand):
            return f"({spell(operand)}{op})"
        case nodes.Binary(op, left, right):
            return f"({spell(left)} {op} {spell(right)})"
        case nodes.Range(start, step, stop):
            return f"({':'.join(spell(part) for part in (start, step, stop) if part)})"
        case nodes.Index(target, args):
            return f"{spell(target)}({', '.join(map(spell, args))})"
        case nodes.CellIndex(target, args):
            return f"{spell(target)}{{{', '.join(map(spell, args))}}}"
        case nodes.Field(target, name):
            return f"{spell(target)}.{name}"
        case nodes.DynamicField(target, name):
            return f"{spell(target)}.({spell(name)})"
        case nodes.Lambda(parameters, body):
            return f"(@({', '.join(parameter.name for parameter in parameters)}) {spell(body)})"
        case nodes.Matrix(rows) | nodes.Cell(rows):
            opener, closer = "[]" if isinstance(node, nodes.Matrix) else "{}"
            return opener + "; ".join(", ".join(map(spell, row)) for row in rows) + closer
    raise AssertionError(node)


def code(text):
    return [statement for statement in parse(text).body if not isinstance(statement, nodes.Comment | nodes.Blank)]


TRICKY = r"""
-a^2 ¦ 2^-1 ¦ 2^-a^2 ¦ c.^2' ¦ !a==b ¦ !a^0 ¦ -c' ¦ a-b-1 ¦ a/b*2 ¦ a\b/2 ¦ 1:a+b ¦ 1:2:7==3 ¦ 0||1&&0 ¦ 1|0&0 ¦ a~=b
[a' b'] ¦ [a - b] ¦ [a -b] ¦ [a- b] ¦ [a , -b] ¦ [a + +b] ¦ [c (1)] ¦ [c(1) (2)] ¦ [a ~b] ¦ [a ~= b] ¦ [a .*b] ¦ [a &b]
[a.' b] ¦ [1.' 2] ¦ 1./c ¦ 1.e2 ¦ 1..^2 ¦ .5e-1 ¦ 1d2 ¦ 1_000 ¦ c(end)' ¦ [c(1, end) 1] ¦ c([1 end]) ¦ c(end -1) ¦ c(:)'
[a, b, ] ¦ [,a] ¦ [1;;2] ¦ [1 2]'(1) ¦ ['it''s' "a\tb\x41""\101" 'c\n'] ¦ ['a' ' % b'] ¦ s.if ¦ s.("if") ¦ [s.if -1]
numel({c {1}}) ¦ numel({d{1} 2}) ¦ d{1 +1} ¦ numel({@(x) x +1, 2}) ¦ (@() 'ab')() ¦ (@(x) x')(c) ¦ (@(x) [x -1])(a)
"""
MULTILINE = ["[1,\n2]", "[1 % one\n\n2]", "[a ...\n-b]", "[a - ... less\n b]", "(1 +\n 2)", "[1 ...\n% skip\n2]"]


def random_expression(random, depth):
    def space():
        return " " * random.integers(2)

    if not depth:
        return random.choice(["a", "b", "2", "0.5", "c(2)"])
    inner = random_expression(random, depth - 1)
    match random.integers(6):
        case 0:
            return random.choice(["- ", "!", "+ "]) + inner
        case 1:
            return f"({inner})"
        case 2:
            return inner + random.choice(["'", ".'"])
    op = random.choice(["+ ", "- ", "*", "/", " .*", " ./", "^", " .^", "<", ">=", "==", "!=", "&&", "||"])
    return inner + space() + op + space() + random_expression(random, random.integers(depth))


def test_expressions_group_as_octave_groups_them(octave):
    random = np.random.default_rng(0)
    sources = [text.strip() for line in TRICKY.strip().splitlines() for text in line.split("¦")] + MULTILINE
    sources += [random_expression(random, 4) for _ in range(400)]
    script = "a = 2; b = 3; c = [1 2 3]; d = {4, 5}; s.if = 6; same = ran = [];\n" + "\n".join(
        f"x = y = 'fails'; try, x = {text}; end; try, y = {spell(parse_expression(text))}; end;"
        "same(end + 1) = isequaln(x, y); ran(end + 1) = ~isequal(x, 'fails');"
        for text in sources
    )
    variables = octave.eval(script).variables
    same, ran = variables["same"].ravel(), variables["ran"].ravel()
    assert ran[:-400].all() and ran.mean() > 0.9  # a random one may make a truth value of NaN
    assert [text for text, agrees in zip(sources, same, strict=True) if not agrees] == []


@pytest.mark.parametrize(
    ("text", "value"), [("1e-4", 1e-4), ("1D2", 100), ("0x1F", 31), ("0b101u8", 5), ("2.5i", 2.5j), ("1_000", 1000)]
)
def test_numbers_keep_their_spelling(text, value):
    number = parse_expression(text)
    assert (number.text, number.value) == (text, value)


def test_old_operators_get_their_present_spelling():
    assert spell(parse_expression("a ** 2 .+ b .** c .- ~d")) == "(((a ^ 2) + (b .^ c)) - (!(d)))"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("hold on;", ("on",)),
        ("load data.mat X % the data", ("data.mat", "X")),
        ("save -v7 'my file'.mat", ("-v7", "my file.mat")),
        ("addpath ../common/", ("../common/",)),
        ("disp f(1, 2), x = 1", ("f(1, 2)",)),
        ("format ...\n long", ("long",)),
        ("disp ==1", ("==1",)),
    ],
)
def test_command_syntax(text, words):
    assert code(text)[0].words == words


@pytest.mark.parametrize("text", ["x - 1", "x (1)", "x =1", "x == 1", "pi -1", "x += 1", "x ...\n = 1", "x ;", "x {1}"])
def test_what_only_looks_like_a_command(text):
    assert not isinstance(code(text)[0], nodes.Command)


def test_assignments():
    several, update, step, chain = code("[~, s.i] = max(x)\nx(1) .*= 2; n++; a = b = 0;")
    assert [type(target) for target in several.targets] == [nodes.Ignored, nodes.Field]
    assert (several.prints, update.prints, update.op) == (True, False, ".*=")
    assert (step.op, step.value.text) == ("+=", "1")
    assert isinstance(chain.value, nodes.AssignExpression)


def test_blocks():
    branch, loop, until, switch, attempt, protect, declare = code(
        """
        if a, x; elseif b y, else if c, z; end, endif
        for (i = 1:3) while i break, endwhile, end
        do
          i--;
        until i < 0
        switch x  % which
          % note
          case {1, 'a'}
            continue
          otherwise hold on
        endswitch
        try, f; catch err, g; end_try_catch
        unwind_protect, f; unwind_protect_cleanup, g; end_unwind_protect
        global p q = 2
        """
    )
    assert [clause.test is None for clause in branch.clauses] == [False, False, True]
    assert isinstance(branch.clauses[2].body[0], nodes.If)
    assert isinstance(loop.body[0].body[0], nodes.Break)
    assert (until.line, until.end_line) == (4, 6)
    assert (switch.comments, switch.clauses[1].body[0].name) == ((" which", " note"), "hold")
    assert (attempt.error_name, len(attempt.handler), len(protect.cleanup)) == ("err", 1, 1)
    assert [(variable.name, variable.default is None) for variable in declare.variables] == [("p", True), ("q", False)]


@pytest.mark.parametrize("end", ["", "end", "endfunction"])
def test_subfunctions(end):
    tree = parse(f"% help\nfunction [a b] = f(x, ~, varargin)\n if x, a = 1; end\n{end}\n% next\nfunction g\n{end}\n")
    first, second = tree.functions
    assert not tree.is_script
    assert (first.outputs, [parameter.name for parameter in first.parameters]) == (("a", "b"), ["x", "~", "varargin"])
    assert (second.name, len(first.body), tree.body[-2].text) == ("g", 1, " next")


def test_a_script_may_define_functions():
    tree = parse("1;\nfunction y = f(x)\n y = x;\nend\nf(2)")
    assert tree.is_script
    assert [function.name for function in tree.functions] == ["f"]


def test_comments_and_blank_lines_are_kept():
    text = "# top\n\n\n%{\nouter\n%{\ninner\n%}\n%}\nx = 1; y = [2 % two\n 3]; % both\nif x % why\nend % done"
    top, blank, block, x, y, branch = parse(text).body
    assert (top.text, type(blank), block.text) == (" top", nodes.Blank, "outer\n%{\ninner\n%}")
    assert (x.comments, y.comments) == ((), (" two", " both"))
    assert (y.line, y.column, y.end_line) == (10, 8, 11)
    assert (branch.clauses[0].comments, branch.closing_comments) == ((" why",), (" done",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1;\ny = a − b", "line 2, column 7: '−' (minus sign) is not allowed"),
        ("x = 'abc\n", "line 1, column 5: this string is never closed"),
        ("x = f(1, [2\n", "line 1, column 10: this '[' is never closed"),
        ("x = f(1]", "the '(' on line 1 is still open"),
        ("for i = 1:3\n x = 1;\n", "expected 'end' for the 'for' on line 1"),
        ("if x\nendwhile", "line 2, column 1: expected 'end' for the 'if' on line 1, but found 'endwhile'"),
        ("x = 1;\nend", "line 2, column 1: this 'end' belongs to no block"),
        ("x = 1 2", "expected the end of the statement, but found '2'"),
        ("x = ;", "expected a value"),
        ("x + 1 = 2", "cannot be assigned to"),
        ("x = [~, 1]", "can only stand for an output"),
        ("classdef A\nend", "classdef is not supported"),
    ],
)
def test_bad_source_is_explained(text, message):
    with pytest.raises(ParseError) as error:
        parse(text, "f.m")
    assert str(error.value).startswith("f.m, line ")
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("before", "after"),
    [("(", ")"), ("[", "]"), ("f(", ")"), ("!", ""), ("@() ", ""), ("if 1\n", "\nend"), ("", "+1"), ("", "'")],
)
def test_absurd_nesting_is_refused(before, after):
    parse(before * 40 + "x" + after * 40)
    with pytest.raises(ParseError, match="nested more than"):
        parse(before * 3000 + "x" + after * 3000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_files_as_editors_save_them(tmp_path, encoding):
    (tmp_path / "f.m").write_bytes("% régression linéaire\r\nx = 1;\r\n".encode(encoding))
    comment, statement = parse_file(tmp_path / "f.m").body
    assert (comment.text, statement.line) == (" régression linéaire", 2)


PIECES = "x 1 ' \" ( ) [ ] { } , ; : . @ = ~ + ++ ^ % %{ ... \\ if end for function try catch do until case switch"


@given(st.lists(st.lists(st.sampled_from([*PIECES.split(), " ", " ", "\n"]), max_size=10).map("".join), min_size=30))
def test_any_text_parses_or_is_explained(texts):
    for text in texts:
        try:
            tree = parse(text)
        except ParseError as error:
            assert 1 <= error.line <= text.count("\n") + 1
        else:
            assert all(node.line >= 1 for node in walk(tree))


def test_walking_and_rebuilding():
    tree = parse_expression("f(a, [b; 1]) + c")
    assert [node.id for node in walk(tree) if isinstance(node, nodes.Name)] == ["f", "a", "b", "c"]
    assert list(children(tree)) == [tree.left, tree.right]

    def rename(node):
        return nodes.Name("z") if isinstance(node, nodes.Name) and node.id == "b" else rebuild(node, rename)

    changed = rename(tree)
    assert spell(changed) == "(f(a, [z; 1]) + c)"
    assert changed.right is tree.right
    assert rename(changed) is changed
