package alike

import (
	"slices"
	"sync"
)

// familyList groups products that stand in for each other. Those of two families
// are no rivals: a service can be written in Go and also use Redis.
const familyList = `python ruby java kotlin swift rust go golang php scala elixir typescript javascript c# c++ node node.js nodejs deno bun,
	postgres postgresql mysql mariadb sqlite mongodb mongo cassandra dynamodb cockroachdb aurora spanner oracle clickhouse
	snowflake bigquery redshift databricks redis memcached valkey elasticsearch opensearch solr meilisearch typesense algolia
	kafka rabbitmq nats sqs kinesis pulsar activemq s3,
	nginx apache caddy envoy haproxy traefik kong,
	jenkins circleci travis buildkite teamcity github gitlab bitbucket argo argocd spinnaker jira linear asana trello notion confluence,
	terraform opentofu pulumi cloudformation cdk ansible puppet chef helm kustomize,
	sentry rollbar bugsnag datadog grafana prometheus honeycomb jaeger zipkin splunk loki cloudwatch pagerduty opsgenie,
	react vue angular svelte next.js nuxt remix astro flutter django flask fastapi rails spring laravel express fastify,
	npm pnpm yarn pip poetry pipenv pdm uv conda homebrew,
	maven gradle bazel cmake webpack vite esbuild rollup parcel turbopack babel swc,
	eslint prettier biome ruff black flake8 pylint gofmt staticcheck rubocop,
	jest vitest mocha pytest unittest rspec playwright cypress selenium,
	rest grpc graphql soap thrift websocket websockets json xml yaml csv toml parquet avro protobuf,
	linux ubuntu debian alpine windows macos freebsd android ios, stripe braintree adyen paypal paddle,
	english french german spanish italian portuguese dutch polish russian arabic hindi chinese mandarin japanese korean`

var families = sync.OnceValue(func() map[string]string { return groups(familyList) })

// Peers returns, in order, the products that can stand in for one that is named in lower case.
func Peers(product string) (peers []string) {
	family := families()[product]
	if family == "" {
		return nil
	}
	for other, f := range families() {
		if f == family && other != product {
			peers = append(peers, other)
		}
	}
	slices.Sort(peers)
	return peers
}
