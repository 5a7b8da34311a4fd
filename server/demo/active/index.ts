import { aisles } from './aisles.ts';
import { banner } from './banner.ts';
import { basket } from './basket.ts';
import { campaign } from './campaign.ts';
import { categories } from './categories.ts';
import { club } from './club.ts';
import { comparison } from './comparison.ts';
import { decoys } from './decoys.ts';
import { engraving } from './engraving.ts';
import { finder } from './finder.ts';
import { forecast } from './forecast.ts';
import { giftCards } from './gift-cards.ts';
import { giftNote } from './gift-note.ts';
import { guides } from './guides.ts';
import { item } from './item.ts';
import { labels } from './labels.ts';
import { leaflets } from './leaflets.ts';
import { nearby } from './nearby.ts';
import { parcels } from './parcels.ts';
import { photoImport } from './photo-import.ts';
import { policies } from './policies.ts';
import { priceList } from './price-list.ts';
import { region } from './region.ts';
import { reviews } from './reviews.ts';
import { rewards } from './rewards.ts';
import { savedItems } from './saved-items.ts';
import { sizeGuide } from './size-guide.ts';
import { stock } from './stock.ts';
import { stockAlerts } from './stock-alerts.ts';
import { storefront } from './storefront.ts';
import { trails } from './trails.ts';
import { welcome } from './welcome.ts';

export const activeRoutes = [
  aisles,
  banner,
  basket,
  campaign,
  categories,
  club,
  comparison,
  decoys,
  engraving,
  finder,
  forecast,
  giftCards,
  giftNote,
  guides,
  item,
  labels,
  leaflets,
  nearby,
  parcels,
  photoImport,
  policies,
  priceList,
  region,
  reviews,
  rewards,
  savedItems,
  sizeGuide,
  stock,
  stockAlerts,
  storefront,
  trails,
  welcome,
];
