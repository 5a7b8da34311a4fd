import ipaddr from 'ipaddr.js';

/** The lowest and highest value of each byte, which describes a CIDR block and Burp's `10.1.1-20.1-127` alike. */
export interface IpRange {
  text: string;
  low: readonly number[];
  high: readonly number[];
}

/** Undefined when the text is not shaped like a range. Throws when it is, but is wrong. */
export function parseIpRange(text: string): IpRange | undefined {
  const [, address, bits] = /^\[?(\d+(?:\.\d+){3}|[\da-f]*:[\da-f]*:[\da-f:.]*)\]?\/(\d+)$/i.exec(text) ?? [];
  if (address !== undefined) return parseCidr(address, Number(bits));

  const [, first, last] = /^(\d+(?:\.\d+){3})-(\d+(?:\.\d+){3})$/.exec(text) ?? [];
  if (first !== undefined && last !== undefined) {
    const network = first.slice(0, first.lastIndexOf('.') + 1);
    if (!last.startsWith(network)) throw new Error(`"${text}" spans several networks. Write it as CIDR ranges.`);
    return parseOctets(`${first}-${last.slice(network.length)}`);
  }
  return text.includes('-') && /^\d+(-\d+)?(\.\d+(-\d+)?){3}$/.test(text) ? parseOctets(text) : undefined;
}

function parseCidr(address: string, bits: number): IpRange {
  const isV6 = address.includes(':');
  const isValid = isV6 ? ipaddr.IPv6.isValid(address) : ipaddr.IPv4.isValidFourPartDecimal(address);
  if (!isValid || bits > (isV6 ? 128 : 32)) {
    throw new Error(`"${address}/${bits}" is not a CIDR range. Write one like 10.0.0.0/24 or 2001:db8::/48.`);
  }
  if (isV6 && bits >= 96 && ipaddr.IPv6.parse(address).isIPv4MappedAddress()) {
    return parseCidr(ipaddr.process(address).toString(), bits - 96);
  }
  const family = isV6 ? ipaddr.IPv6 : ipaddr.IPv4;
  const network = family.networkAddressFromCIDR(`${address}/${bits}`);
  return {
    text: isV6 ? `[${network.toString()}]/${bits}` : `${network.toString()}/${bits}`,
    low: network.toByteArray(),
    high: family.broadcastAddressFromCIDR(`${address}/${bits}`).toByteArray(),
  };
}

function parseOctets(text: string): IpRange {
  const octets = text.split('.').map((octet) => {
    const [low = 0, high = low] = octet.split('-').map(Number);
    if (low > high || high > 255) {
      throw new Error(`"${text}" is not an IP range. Write each part from low to high, within 0-255.`);
    }
    return { low, high, text: octet.includes('-') ? `${low}-${high}` : `${low}` };
  });
  return {
    text: octets.map((octet) => octet.text).join('.'),
    low: octets.map((octet) => octet.low),
    high: octets.map((octet) => octet.high),
  };
}

/** With fewer bytes than an address has, says whether the range reaches into that network. */
export function rangeHolds({ low, high }: IpRange, bytes: readonly number[]): boolean {
  return bytes.every((byte, index) => byte >= (low[index] ?? 256) && byte <= (high[index] ?? -1));
}

export function refuseBoundlessRange({ text, low, high }: IpRange): void {
  if (low[0] === high[0]) return;
  throw new Error(`"${text}" covers a large part of the internet. Use a range of /8 or smaller.`);
}
