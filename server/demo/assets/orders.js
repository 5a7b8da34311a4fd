const money = new Intl.NumberFormat('en', { style: 'currency', currency: 'EUR' });

for (const card of document.querySelectorAll('.order')) {
  const response = await fetch(card.querySelector('a').href);
  const { items = [], address, error } = await response.json();
  for (const { name, quantity, price } of items) {
    const line = document.createElement('li');
    line.textContent = `${quantity} × ${name}, ${money.format(quantity * price)}`;
    card.querySelector('ul').append(line);
  }
  card.querySelector('address').textContent = error ?? `Ships to ${address}`;
}
