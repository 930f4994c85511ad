package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/engram9/engram9/internal/fault"
)

// A problem is the body of an error, in what the providers' forms have in common.
type problem struct {
	Message string          `json:"message"`
	Type    string          `json:"type"`
	Code    json.RawMessage `json:"code"` // a word from OpenAI, a number from llama.cpp
	Details json.RawMessage `json:"details"`
}

// readProblem reports whether body has an "error", which is an object or bare text.
func readProblem(body []byte) (p problem, reported bool) {
	var outer struct {
		problem                 // vLLM has put the fields at the top
		Error   json.RawMessage `json:"error"`
	}
	_ = json.Unmarshal(body, &outer) // a proxy's page of HTML says no more than its status
	if json.Unmarshal(outer.Error, &p.Message) != nil {
		_ = json.Unmarshal(outer.Error, &p)
	}
	if p.Message == "" && p.Type == "" {
		return outer.problem, false
	}
	return p, true
}

func (p problem) matches(pattern string) bool {
	return regexp.MustCompile("(?i)" + pattern).MatchString(fmt.Sprintf("%s %s %s %s", p.Type, p.Code, p.Details, p.Message))
}

// The status alone does not tell these apart: llama.cpp has sent the first with 500, and
// the last comes with 429 though no wait will help. They are compiled only on a failure.
const (
	saysTooLong = `context_length_exceeded|exceed_context_size|prompt is too long|maximum context length|exceeds? (the )?(available )?context (limit|size|window|length)`
	saysRefused = `content_filter|content_policy_violation|invalid_prompt`
	saysUnpaid  = `insufficient_quota|billing_error|enforced_spend_limit|credit balance|specified (workspace )?API usage limits`
)

// rejection says what a server's error means, and whether to try again.
func (e *endpoint) rejection(response *http.Response, p problem) error {
	status := response.StatusCode
	said := "answered " + strconv.Itoa(status)
	if words := e.quote(cmp.Or(p.Message, p.Type, http.StatusText(status))); words != "" {
		said += ": " + words
	}
	failure := e.unavailable("%s", said)
	switch {
	case status == http.StatusRequestEntityTooLarge, p.matches(saysTooLong):
		return fault.New("%w: %s %s", ErrTooLong, e.base.Host, said).Next(sendLess)
	case p.matches(saysRefused):
		return fault.New("%w: %s %s", ErrRefused, e.base.Host, said).Next(reword)
	case status == http.StatusPaymentRequired, p.matches(saysUnpaid):
		return failure.Next("check the account's credit and spending limit")
	case status == http.StatusUnauthorized:
		// The server's words are left out, since OpenAI's hold the ends of the key.
		return e.unavailable("answered 401: the key is missing or wrong").Next("check %s", e.keyVariable)
	case status == http.StatusForbidden:
		return failure.Next("check that the key in %s may use this model", e.keyVariable)
	case status == http.StatusNotFound:
		return failure.Next("check the model's name, and that %s is the root of the API, such as %s", e.urlVariable, e.exampleURL)
	case status/100 == 3:
		return failure.Next("engram9 follows no redirect to another server; if you trust the new address, put it in %s", e.urlVariable)
	case !mayPass(response):
		return failure.Next("check the model's name and %s", e.urlVariable)
	}
	return &transient{failure.Next(tryLater), retryAfter(response.Header, time.Now())}
}

// mayPass is the rule of both providers' own clients.
func mayPass(response *http.Response) bool {
	if told, err := strconv.ParseBool(response.Header.Get("X-Should-Retry")); err == nil {
		return told
	}
	passing := []int{http.StatusOK, http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}
	return response.StatusCode >= 500 || slices.Contains(passing, response.StatusCode)
}

// retryAfter returns how long a server has asked us to wait, or zero.
func retryAfter(h http.Header, now time.Time) time.Duration {
	if wait, err := time.ParseDuration(h.Get("Retry-After-Ms") + "ms"); err == nil {
		return max(wait, 0)
	}
	if wait, err := time.ParseDuration(h.Get("Retry-After") + "s"); err == nil {
		return max(wait, 0)
	}
	if date, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(date.Sub(now), 0)
	}
	return 0
}
