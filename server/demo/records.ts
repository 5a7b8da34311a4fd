export interface Account {
  username: string;
  password: string;
  name: string;
  role: 'customer' | 'admin';
}

/** The passwords are letters and digits only, so that they read the same in every encoding and are masked by value. */
export const accounts = {
  alice: { username: 'alice', password: 'Kq7vTz4mXw9RbN2d', name: 'Alice Marsh', role: 'customer' },
  bob: { username: 'bob', password: 'Hs3pYc8LgV5jWe6u', name: 'Bob Okafor', role: 'customer' },
  admin: { username: 'admin', password: 'Dn6xQf2ZrJ8tMa4y', name: 'Dana Reyes', role: 'admin' },
} satisfies Record<string, Account>;

export interface Order {
  id: number;
  customer: string;
  status: 'packing' | 'shipped' | 'delivered';
  address: string;
  items: { name: string; quantity: number; price: number }[];
}

export const orders: Order[] = [
  {
    id: 1001,
    customer: 'alice',
    status: 'delivered',
    address: 'Alice Marsh, 12 Heron Lane, Exampleton',
    items: [
      { name: 'Enamel camping mug', quantity: 2, price: 9.5 },
      { name: 'Pour-over kettle', quantity: 1, price: 34 },
    ],
  },
  {
    id: 1002,
    customer: 'bob',
    status: 'shipped',
    address: 'Bob Okafor, 7 Quarry Road, Sampleford',
    items: [{ name: 'Two-person tent', quantity: 1, price: 189 }],
  },
  {
    id: 1003,
    customer: 'alice',
    status: 'packing',
    address: 'Alice Marsh, 12 Heron Lane, Exampleton',
    items: [{ name: 'Merino hiking socks', quantity: 3, price: 14 }],
  },
  {
    id: 1004,
    customer: 'bob',
    status: 'packing',
    address: 'Bob Okafor, 7 Quarry Road, Sampleford',
    items: [
      { name: 'Head torch', quantity: 1, price: 27.5 },
      { name: 'Waterproof map case', quantity: 1, price: 11 },
    ],
  },
];

interface Profile {
  number: number;
  email: string;
  phone: string;
  points: number;
}

const profiles: Record<string, Profile> = {
  alice: { number: 501, email: 'alice@example.test', phone: '+44 7700 900141', points: 340 },
  bob: { number: 502, email: 'bob@example.test', phone: '+44 7700 900275', points: 85 },
};

export function profileOf(account: Account): Profile {
  return profiles[account.username] ?? { number: 500, email: 'dana@example.test', phone: '+44 7700 900003', points: 0 };
}

/** A customer may have their own orders, and the admin anyone's. */
export function isEntitled(account: Account, order: Order): boolean {
  return order.customer === account.username || account.role === 'admin';
}

export function findOrder(id: string): Order | undefined {
  return orders.find((order) => String(order.id) === id);
}

export function ordersOf(account: Account): Order[] {
  return orders.filter((order) => order.customer === account.username);
}
