package gitstore

import "testing"

func TestSigningFormat(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{
		"":                    "",
		"[gpg]\nformat = ssh": "",
		"[commit]\ngpgSign":   "openpgp",
		"[commit]\ngpgSign =": "",
		"[commit]\ngpgSign = On\n[gpg]\nformat = x509":      "x509",
		"[user]\nsigningKey = A":                            "openpgp",
		"[user]\nsigningKey = A\n[commit]\ngpgSign = False": "",
	} {
		f := unborn(t)
		f.git("config include.path more")
		f.write(".git/more", settings+"\n")
		f.equal(settings, f.open().Signing(t.Context()).Format, want)
	}
}
