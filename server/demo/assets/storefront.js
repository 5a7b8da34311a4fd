const ask = async (address, options) => (await fetch(address, options)).json();
const json = (method, value) => ({
  method,
  headers: { 'Content-Type': 'application/json' },
  body: JSON.stringify(value),
});

function onSubmit(selector, send) {
  const form = document.querySelector(selector);
  form?.addEventListener('submit', async (event) => {
    event.preventDefault();
    const { message, error } = await send(Object.fromEntries(new FormData(form)));
    form.querySelector('output').textContent = error ?? message;
  });
}

onSubmit('#gift-card', (fields) => ask('/api/shop/gift-cards/balance', json('POST', fields)));
onSubmit('#trail-name', (fields) => ask('/api/shop/trail-name', json('PUT', fields)));
onSubmit('#stock-alert', (fields) => ask('/api/shop/stock-alerts', json('POST', fields)));

const rewards = document.querySelector('#rewards');
if (rewards) rewards.textContent = (await ask('/api/shop/rewards')).message;

const today = document.querySelector('#today');
if (today) {
  const tell = ({ message }) => today.append(Object.assign(document.createElement('p'), { textContent: message }));
  await Promise.allSettled([
    ask('/api/shop/basket').then(tell),
    ask('/api/shop/suggestions?q=tent').then(tell),
    ask('/api/shop/forecast', { headers: { 'X-Store': 'Exampleton' } }).then(tell),
    ask('/api/shop/trails?level=easy').then(({ trails }) => tell({ message: `An easy walk: ${trails[0].name}.` })),
    ask('/api/shop/stock', json('POST', { product: 1 })).then(({ products }) =>
      tell({ message: `${products[0].stock} tents are left.` }),
    ),
    ask('/api/shop/guest-pass')
      .then(({ access_token }) => ask('/api/shop/saved', { headers: { Authorization: `Bearer ${access_token}` } }))
      .then(tell),
  ]);
}
