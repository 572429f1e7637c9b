"""A form whose text is pasted, or comes from a file in any alphabet."""

import re

from django import forms
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from campaign.forms import fields
from campaign.forms.uploads import file_box
from campaign.reading import MAX_FILE_BYTES, UnreadableFile, other_alphabets, read_file


class PastedForm(forms.Form):
    sent: QueryDict  # with a file's text in the box
    unreadable: str  # why the file was refused

    text = forms.CharField(
        label="Paste a list, or cells from a sheet",
        strip=False,
        required=False,
        widget=fields.text_box(8, placeholder="34 medium infantry\n12 archers", wrap="off"),
    )
    file = forms.FileField(
        label="Or choose a file",
        required=False,
        help_text="CSV, TSV or xlsx.",
        widget=file_box(
            ".csv,.tsv,.txt,.md,.xlsx",
            MAX_FILE_BYTES,
            f"A roster can be up to {MAX_FILE_BYTES // 10**6} MB. Save only the roster, as CSV.",
        ),
    )

    def _with_file(self, data: QueryDict, files: MultiValueDict) -> QueryDict:
        answers = data.copy()
        if upload := files.get("file"):
            for name in [name for name in answers if name.startswith("ask-")]:
                del answers[name]
            try:
                read = read_file(upload.name, fields.bytes_of(upload, MAX_FILE_BYTES))
                answers["text"], answers["alphabet"] = read
            except UnreadableFile as error:
                self.unreadable = str(error)
        elif wanted := data.get("reread"):
            others = other_alphabets(data.get("text", ""), data.get("alphabet", ""))
            if wanted in others:
                answers["text"], answers["alphabet"] = others[wanted], wanted
        return answers

    def alphabets(self) -> dict[str, str]:
        """The others that a Windows file could be in, each with a word as it would then read."""
        text = self.sent.get("text", "")
        odd = re.search(r"[^\W\d]{0,12}[^\x00-\x7f‘’“”–—…•][^\W\d]{0,12}", text[:100_000])
        return {
            name: other[odd.start() : odd.end()] if odd else ""
            for name, other in other_alphabets(text, self.sent.get("alphabet", "")).items()
        }
