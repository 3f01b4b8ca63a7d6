from harness import case, same


@case()
def tests(m):
    result = m.run("unit", status=None)
    verdicts = [line for line in result.lines if line.startswith(("ok", "not ok"))]
    same(result.lines[:1], [f"1..{len(verdicts)}"])
    failed = any(line.startswith("not") for line in verdicts)
    if failed:
        print(result.out)
    same((result.status, result.err), (int(failed), ""))
    return [(line.split(" - ")[1], line.startswith("ok")) for line in verdicts]
