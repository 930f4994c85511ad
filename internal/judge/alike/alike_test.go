package alike

import (
	"strings"
	"testing"
)

func TestDuplicate(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"The API listens on port 8080.", "Our API currently listens on port 8080"},
			{"Alice owns the billing service", "The billing service is owned by Alice"},
			{"Dana is the tech lead", "The tech lead is Dana"},
			{"The timeout of the gateway is 30 seconds", "The gateway's timeout is 30s"},
			{"Pull requests need two approvals", "Pull requests require 2 approvals"},
			{"In staging, the API uses Postgres", "The API uses PostgreSQL in staging"},
			{"We don't deploy on Fridays", "We do not deploy on Fridays"},
		},
		false: {
			{"The API listens on port 8080", "The API listens on port 8081"},
			{"The API calls the worker", "The worker calls the API"},
			{"Alice reviews Bob", "Alice is reviewed by Bob"},
			{"We deploy on Fridays", "We never deploy on Fridays"},
			{"The API is slow", "The API was slow"},
			{"We use Redis", "We use Redis for caching"},
			{"We moved from npm to pnpm", "We moved to npm from pnpm"},
			{"Builds must pass", "Builds should pass"},
			{"The offset is 5", "The offset is -5"},
			{"Keep load < 5", "Keep load > 5"},
			{"Run `make -j`", "Run `make -J`"},
			{"Team A owns billing", "Team B owns billing"},
			{"We use C", "We use C++"},
			{"We use Redis", "We use Redis?"},
			{"端口是八千", "端口是九千"},
			{"", ""},
			{strings.Repeat("word ", 200) + "yes", strings.Repeat("word ", 200) + "no"},
		},
	} {
		for _, p := range pairs {
			if Duplicate(p[0], p[1]) != want || Duplicate(p[1], p[0]) != want {
				t.Errorf("Duplicate(%q, %q) is not %v", p[0], p[1], want)
			}
		}
	}
}

func TestCompare(t *testing.T) {
	for want, pairs := range map[Verdict][][2]string{
		Likely: {
			{"Logs are kept for 30 days", "Logs are kept for 90 days"},
			{"Builds are signed with the old key", "Builds are not signed with the old key"},
			{"The timeout is 30 seconds. Can you add a retry?", "The timeout was lowered to 10s"},
		},
		Possible: {
			{"Dana reviews the schema", "Omar reviews the schema"},
			{"The mailer depends on Redis", "The mailer depends on Postgres"},
			{"The importer accepts CSV", "The importer also accepts Parquet"},
			{"Shard 1 is in Oslo", "Shard 2 is in Oslo"},
		},
		Unrelated: {
			{"Billing is owned by Dana", "Billing accepts Visa"},
			{"sftp connections: 5", "b2 connections: 5"},
			{"The read timeout is 5 seconds", "The write timeout is 30 seconds"},
			{"Staging uses port 8081", "Production uses port 443"},
			{"Host db1 runs nightly", "Host db2 runs nightly"},
			{"The exporter crashed on March 3", "The exporter crashed on April 9"},
			{"Logs are JSON", "The API speaks JSON"},
			{"The CDN is CloudFront", "Should the CDN be Fastly?"},
			{"Logs are kept for 30 days", "Logs are kept for thirty days"},
		},
	} {
		for _, p := range pairs {
			if got := Compare(Read(p[0]), Read(p[1])); got != want {
				t.Errorf("%q, then %q: verdict %d, want %d", p[0], p[1], got, want)
			}
		}
	}
}

func FuzzNothingUpdatesItself(f *testing.F) {
	f.Add("The API listens on port 8080", "$5 v2 one-")
	f.Add("'s n't `` 端口 \xff", "every 5")
	f.Fuzz(func(t *testing.T, a, b string) {
		if Updates(a, a) || Duplicate(a, b) != Duplicate(b, a) {
			t.Errorf("%q, %q", a, b)
		}
		Updates(a, b)
	})
}
