package acm

import "strconv"

const draftBody = `# Destination

## What this work is

<!-- What is being built or looked after, and what is out of scope. -->

## What success looks like

<!-- Outcomes that someone other than the agent could check. -->

## Constraints

<!-- What an agent must always do, must never do, and must ask about first. -->
`

// Draft returns a destination.md for a principal to fill in. It is no mandate until its
// text is edited. Its terms are comments, and offer key, a line of a .pub file, as a principal.
func Draft(key string) string {
	return `---
# Once principals are listed, the mandate counts only when one has run "engram9 acm confirm".
# This is your key. To list it, take the "# " off both lines.
# ` + principalsKey + `:
#   - ` + strconv.Quote(key) + `

# What remembered experience may change. With neither list, anything.
# ` + allowedKey + `: [provider_selection, retry_policy]
# ` + deniedKey + `: [budget_increase]
---

` + draftBody
}
