"""The verdicts as JUnit XML, which fails exactly when the command's exit status does."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.reporting import wording
from verify.reporting.escaping import printable
from verify.results import ClaimResult, Results, Verdict

_COUNTED = {"failure": "failures", "error": "errors", "skipped": "skipped"}


def junit(results: Results) -> str:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="evobounds", tests=str(len(results)))
    nothing_ran = not any(r.verdict.passes or wording.needs_attention(r) for r in results)
    for result in results:
        case = SubElement(suite, "testcase", classname="evobounds", name=result.id)
        if tag := _tag(result, nothing_ran):
            missed = result.verdict.passes
            message = f"Control: {wording.control_account(result)}" if missed else result.summary
            kind = "control-missed" if missed else result.verdict.value
            SubElement(case, tag, type=kind, message=message).text = repr(result)
        else:
            SubElement(case, "system-out").text = repr(result)
    for tag, name in _COUNTED.items():
        suite.set(name, str(len(suite.findall(f"testcase/{tag}"))))
    indent(root)
    opening = f'<?xml version="1.0" encoding="utf-8"?>\n<!-- {wording.SIGNATURE} -->\n'
    return opening + printable(tostring(root, encoding="unicode")) + "\n"


def _tag(result: ClaimResult, nothing_ran: bool) -> str:
    if result.verdict == Verdict.VIOLATED:
        return "failure"
    if wording.needs_attention(result) or nothing_ran:
        return "error"
    return "" if result.verdict.passes else "skipped"
