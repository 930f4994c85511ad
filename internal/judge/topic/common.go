package topic

// Common are topics that most software projects have, each with what belongs under it.
// A fact's own words seldom name its topic, so a new page takes its name from here.
var Common = []Topic{
	{"analytics", "analytics, reports, business metrics, tracking events and experiments"},
	{"API", "HTTP API endpoints, routes, requests, responses, pagination and rate limits"},
	{"architecture", "the architecture and layout of the code: modules, packages, folders and layers"},
	{"background jobs", "background jobs, queues, workers, messages and nightly scheduled tasks"},
	{"build", "building and compiling, CI pipelines, linters, toolchain versions and dependencies"},
	{"code style", "code style conventions, naming, formatting, comments, types and error handling"},
	{"configuration", "configuration files, settings and environment variables"},
	{"customers", "customers, users, accounts, orders, support and emails sent to them"},
	{"data", "data files, datasets, formats, storage, imports and exports"},
	{"database", "the database, SQL queries, tables, schema migrations, indexes and connection pools"},
	{"documentation", "documentation, the README, the changelog and writing guides"},
	{"git workflow", "git branches, commit messages, pull requests, code review and merging"},
	{"hardware", "hardware, boards, chips, sensors, devices, firmware and power"},
	{"infrastructure", "hosting, servers, cloud regions, clusters, containers, DNS and backups"},
	{"integrations", "integrations with third-party services, vendors, partners, webhooks and syncing"},
	{"local setup", "setting up a local development environment, installing tools and running the app locally"},
	{"localization", "languages, translations, locales, time zones and currencies"},
	{"machine learning", "machine learning models, training, evaluation, GPUs and prompts"},
	{"mobile apps", "mobile apps for iOS and Android, app stores and push notifications"},
	{"monitoring", "logging, metrics, tracing, alerts, dashboards and crash reports"},
	{"networking", "networking, protocols, connections, ports, proxies, wireless and timeouts"},
	{"payments", "payments, billing, prices, invoices, subscriptions and refunds"},
	{"performance", "performance, caching, latency, memory use and benchmarks"},
	{"releases", "deploying to production and staging, releases, versions, rollbacks and feature flags"},
	{"security", "security, authentication, login, permissions, tokens, secrets and privacy"},
	{"team", "who owns what and who to ask, people on the team, meetings and on-call"},
	{"testing", "tests, specs, fixtures, mocks, coverage and flaky test suites"},
	{"user interface", "the user interface, screens, components, design, CSS and accessibility"},
}
