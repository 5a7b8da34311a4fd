import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from '@prometheus-io/client';

/** A number that is read at each scrape. */
export interface Figure {
  name: string;
  help: string;
  read: () => number;
}

/** Every label has a small fixed set of values: none names an account, a session or an address. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #requests = new Histogram({
    name: 'sidescope_request_seconds',
    help: 'Time to answer a request, or to open a stream.',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
    registers: [this.#registry],
  });

  /** A figure whose name ends in `_total` is a counter. */
  constructor(figures: readonly Figure[]) {
    collectDefaultMetrics({ register: this.#registry });
    for (const { name, help, read } of figures) {
      const Kind = name.endsWith('_total') ? Counter : Gauge;
      const metric = new Kind({
        name: `sidescope_${name}`,
        help,
        registers: [],
        collect(): void {
          metric.reset();
          metric.inc(read());
        },
      });
      this.#registry.registerMetric(metric);
    }
  }

  observe(labels: { method: string; route: string; status: number }, seconds: number): void {
    this.#requests.observe(labels, seconds);
  }

  async scrape(): Promise<Response> {
    return new Response(await this.#registry.metrics(), { headers: { 'Content-Type': this.#registry.contentType } });
  }
}
