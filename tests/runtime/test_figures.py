"""Plots: what is drawn, and that a run with no screen is silent and does not load matplotlib."""

import os
import subprocess
import sys
import warnings

import matplotlib as mpl
import numpy as np
import pytest

import port.runtime as rt

mpl.use("agg")
x = np.array([[1.0], [2.0], [4.0]])


@pytest.fixture
def plt():
    import matplotlib.pyplot as plt

    rt.close("all")
    with warnings.catch_warnings(action="error", category=UserWarning):
        yield plt
    rt.close("all")


def test_a_plot_replaces_the_last_unless_hold_is_on(plt):
    rt.plot(x, x)
    rt.plot(x, 2 * x)
    assert len(plt.gca().lines) == 1
    rt.hold("on")
    rt.plot(x, 3 * x)
    assert len(plt.gca().lines) == 2
    rt.hold("off")
    rt.plot(x)
    assert plt.gca().lines[0].get_xydata().tolist() == [[1, 1], [2, 2], [3, 4]]


def test_formats_and_properties(plt):
    rt.plot(x, x, "ko", "MarkerFaceColor", "y", x.T, np.hstack([x, -x]), "r--;fit;", linewidth=2)
    dots, up, down = plt.gca().lines
    assert (dots.get_marker(), dots.get_linestyle(), dots.get_color(), dots.get_markerfacecolor()) == (
        "o",
        "None",
        "k",
        "y",
    )
    assert (up.get_linestyle(), up.get_label(), up.get_linewidth()) == ("--", "fit", 2)
    assert down.get_ydata().tolist() == [-1, -2, -4]


def test_labels_stay_text(plt):
    rt.plot(x)
    rt.title(r"from $\oops to $5")
    rt.legend("_cost in $ and $", location="NorthWest")
    plt.gcf().canvas.draw()
    assert plt.gca().get_title() == r"from \$\oops to \$5"
    assert [text.get_text() for text in plt.gca().get_legend().get_texts()] == [r"_cost in \$ and \$"]


def test_a_legend_names_a_contour_too(plt):
    rt.plot(x, x, "+")
    rt.hold("on")
    rt.contour(x, x, x - x.T, [0, 0], linewidth=2)
    rt.legend("data", "boundary", "spare")
    assert [text.get_text() for text in plt.gca().get_legend().get_texts()] == ["data", "boundary"]


def test_every_kind_of_plot_can_be_drawn(plt):
    Z = x @ x.T
    calls = [
        *((draw, Z) for draw in (rt.surf, rt.mesh, rt.contour, rt.contourf, rt.image, rt.imshow, rt.bar, rt.spy)),
        (rt.fplot, np.sin, np.array([[0.0, 1.0]]), "r"),
        (rt.sgtitle, "all"),
        *((draw, x, x) for draw in (rt.semilogx, rt.semilogy, rt.loglog, rt.stem, rt.stairs, rt.line)),
        *((draw, x, x) for draw in (rt.bar, rt.scatter, rt.area, rt.errorbar)),
        (rt.fill, x, x**2, "r"), (rt.quiver, x, x, x, x), (rt.pie, x), (rt.pcolor, Z),
        (rt.plot3, x, x, x), (rt.scatter3, x, x, x, 10, rt.hsv(3)), (rt.scatter, x, x, 5, "r", "filled"),
        (rt.imagesc, Z, [0, 9]), (rt.imagesc, np.dstack([Z, Z, Z])),
    ]  # fmt: skip
    for draw, *args in calls:
        draw(*args)
        assert plt.gca().has_data(), draw
        rt.axis([0.5, 5, 0.5, 5], "square")
        rt.view(30, 20)
    rt.colormap(rt.colour_map("jet"))
    rt.caxis([0, 1])
    rt.colorbar()
    rt.text(1, 1, "here")
    rt.daspect([1, 1, 1])
    rt.set_(1, "XTick", [1, 2])
    rt.subplot(2, 2, [3, 4])
    rt.hist(x, nargout=0)
    plt.gcf().canvas.draw()


def test_a_picture_that_cannot_be_drawn_is_only_a_warning(plt):
    with pytest.warns(UserWarning, match="could not be drawn"):
        rt.plot(x, np.ones((5, 1)))


def run(code, folder):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name} | {"MPLBACKEND": "agg"}
    command = [sys.executable, "-c", f"import sys, numpy as np, port.runtime as rt\n{code}"]
    # Standard input stays open and empty, so a pause that read it would never end.
    read, write = os.pipe()
    with os.fdopen(read) as stdin, os.fdopen(write, "w"):
        done = subprocess.run(command, stdin=stdin, capture_output=True, cwd=folder, env=environment, timeout=120)
    return done.stdout + done.stderr


def test_a_run_with_no_screen_is_silent_and_loads_no_libraries(tmp_path):
    code = "rt.close('all'); rt.figure(); rt.imagesc(np.eye(3)); rt.drawnow(); rt.pause(); rt.pause(500); rt.close()\n"
    code += "rt.fprintf('%d', rt.sum(rt.rand(2) < 2)); assert not {'matplotlib', 'scipy'} & set(sys.modules)"
    assert run(code, tmp_path) == b"22"


def test_saving_draws_what_was_put_off_with_the_values_of_that_time(tmp_path):
    code = "y = np.ones((2, 1)); rt.plot(y); y[:] = 7; rt.savefig('-dpng', 'out')\n"
    code += "import matplotlib.pyplot as plt; print(plt.gca().lines[0].get_ydata())"
    assert run(code, tmp_path) == b"[1. 1.]\n"
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


def test_bytes_that_are_not_utf8_are_printed_as_they_were_read(tmp_path):
    (tmp_path / "old.txt").write_bytes(b"Mis\xe9rables\n")
    assert run("rt.fprintf('%s', rt.fgets(rt.fopen('old.txt')))", tmp_path) == b"Mis\xe9rables\n"
