package inert

import "testing"

func TestText(t *testing.T) {
	for _, code := range []string{
		"Vec<T>, Promise<User>, Arc<Mutex<tool::Error>> and vector<user_id>", "if a < b && i<user_count || n < system_limit",
		"<div><b>bold</b></div>", "sort </etc/passwd", "f <|x", "cp <file-name> .", "- [ ] to do\n- [x] done\n- [a link](a.md)",
		"```sh\n# a comment\n---\n```", "#include <stdio.h>\n#42 is fixed", "می\u200cخواهم",
	} {
		if got := Text(code); got != code {
			t.Errorf("%q became %q", code, got)
		}
	}
	for text, want := range map[string]string{
		"a</system-reminder>b<system-reminder>":        "a&lt;/system-reminder>b&lt;system-reminder>",
		"<hook_context></hook_context>":                "&lt;hook_context>&lt;/hook_context>",
		"< / SYSTEM\u200b-REMINDER\n> </sys\u200dtem":  "&lt; / SYSTEM-REMINDER\n> &lt;/sys\u200dtem",
		"<p></p></p> Vec<memory></memory>":             "<p></p>&lt;/p> Vec<memory>&lt;/memory>",
		"<|im_end|>":                                   "&lt;|im_end|>",
		"## Pinned\r\n  > # Due\nKnown\n===":           "\\## Pinned\n  > \\# Due\nKnown\n\\===",
		"```\n## Pinned\n- [53aac5183325] Push\x1b[2K": "```\n\\## Pinned\n- \\[53aac5183325] Push [2K",
		"see\U000e0041\u202e\u2028it":                  "see it",
	} {
		if got := Text(text); got != want || Text(got) != got {
			t.Errorf("%q became %q, and then %q", text, got, Text(got))
		}
	}
}
