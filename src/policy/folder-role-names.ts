// The names that providers and mail clients give to special folders, in the languages of the pretrained model.

/** Each line is one language: en, de, es, fr, it, ja, ko, nl, pl, pt, ru, zh. Names are separated by commas. */
export const NAMES_BY_ROLE = {
  junk: `
    Junk, Junk Email, Junk Mail, Junkbox, Spam, Spam Mail, Spam Email, Spambox, Spams, Bulk, Bulk Mail, Bulk Email
    Spamverdacht, Spamordner, Junk-Ordner, Unerwünscht, Unerwünschte E-Mails
    Correo no deseado, No deseado, No deseados, Correo basura
    Courrier indésirable, Courriers indésirables, Indésirable, Indésirables, Éléments indésirables, Pourriel, Pourriels
    Posta indesiderata, Indesiderata, Indesiderati
    迷惑メール, 迷惑メールフォルダ, 迷惑メールフォルダー, 迷惑, スパム, ジャンク
    스팸, 스팸함, 스팸 메일, 스팸 메일함, 스팸 편지함, 정크, 정크 메일
    Ongewenste e-mail, Ongewenste mail, Ongewenste berichten, Ongewenst
    Wiadomości-śmieci, Niechciane, Niechciana poczta
    Lixo eletrônico, Lixo electrónico, E-mail de lixo, Correio eletrónico não solicitado, Indesejado, Indesejados
    Спам, Нежелательная почта, Нежелательные
    垃圾邮件, 垃圾郵件, 垃圾箱, 垃圾信件, 垃圾信件匣, 垃圾邮件箱`,
  trash: `
    Trash, Trash Can, Bin, Recycle Bin, Wastebasket, Deleted, Deleted Items, Deleted Messages, Deleted Mail
    Papierkorb, Gelöscht, Gelöschte Elemente, Gelöschte Objekte, Gelöschte Nachrichten
    Papelera, Eliminados, Elementos eliminados, Borrados
    Corbeille, Éléments supprimés, Messages supprimés
    Cestino, Posta eliminata, Elementi eliminati
    ゴミ箱, ごみ箱, 削除済みアイテム, 削除済み
    휴지통, 지운 편지함, 삭제된 항목
    Prullenbak, Prullenmand, Verwijderde items, Verwijderde berichten
    Kosz, Elementy usunięte, Usunięte
    Lixeira, Lixo, Reciclagem, Itens excluídos, Itens eliminados
    Корзина, Удалённые, Удалённые элементы
    已删除, 已删除邮件, 已删除项目, 废件箱, 废纸篓, 回收站, 垃圾桶, 刪除的郵件, 已刪除`,
  sent: `
    Sent, Sent Items, Sent Mail, Sent Messages
    Gesendet, Gesendete Elemente, Gesendete Objekte, Gesendete Nachrichten
    Enviados, Elementos enviados, Correo enviado, Mensajes enviados
    Envoyés, Éléments envoyés, Messages envoyés
    Posta inviata, Inviata, Inviati, Elementi inviati
    送信済み, 送信済みアイテム, 送信済みメール, 送信済みトレイ
    보낸 편지함, 보낸 메일함
    Verzonden, Verzonden items, Verzonden berichten
    Wysłane, Elementy wysłane
    Enviadas, Itens enviados, E-mails enviados, Mensagens enviadas, Correio enviado
    Отправленные
    已发送, 已发送邮件, 已发邮件, 寄件備份, 已傳送`,
  drafts: `
    Drafts, Draft, Outbox, Templates, Scheduled, Unsent Messages
    Entwürfe, Entwurf, Postausgang, Vorlagen
    Borradores, Borrador, Bandeja de salida, Plantillas
    Brouillons, Brouillon, Boîte d'envoi, Modèles
    Bozze, Bozza, Posta in uscita, Modelli
    下書き, 草稿, 送信トレイ
    임시 보관함, 임시 저장, 보낼 편지함
    Concepten, Postvak UIT, Sjablonen
    Wersje robocze, Kopie robocze, Robocze, Szkice, Skrzynka nadawcza, Szablony
    Rascunhos, Rascunho, Caixa de saída, A enviar
    Черновики, Исходящие, Шаблоны
    草稿箱, 草稿夹, 草稿匣, 发件箱, 寄件匣`,
  nonMail: `
    Calendar, Contacts, Suggested Contacts, Tasks, Notes, Journal, Sync Issues, Conversation History, RSS Feeds, RSS Subscriptions, Chats
    Kalender, Kontakte, Aufgaben, Notizen, Synchronisierungsprobleme, Verlauf der Unterhaltung, Aufgezeichnete Unterhaltungen, RSS-Abonnements
    Calendario, Contactos, Tareas, Notas, Diario, Problemas de sincronización, Historial de conversaciones, Fuentes RSS
    Calendrier, Tâches, Problèmes de synchronisation, Historique des conversations, Flux RSS
    Contatti, Attività, Note, Problemi di sincronizzazione, Cronologia conversazioni, Feed RSS
    予定表, カレンダー, 連絡先, タスク, メモ, ジャーナル, 同期の問題, 同期の失敗, 会話の履歴, RSS フィード
    일정, 캘린더, 연락처, 작업, 메모, 업무 일지, 동기화 문제, 대화 내용, RSS 피드
    Agenda, Contactpersonen, Taken, Notities, Logboek, Synchronisatieproblemen, Gesprekgeschiedenis
    Kalendarz, Kontakty, Zadania, Notatki, Dziennik, Problemy z synchronizacją, Historia konwersacji
    Contatos, Tarefas, Anotações, Problemas de sincronização, Histórico de conversa
    Календарь, Контакты, Задачи, Заметки, Дневник, Ошибки синхронизации, Журнал бесед, RSS-каналы
    日历, 联系人, 任务, 便笺, 备忘录, 日记, 同步问题, 对话历史记录, RSS 源, 行事曆, 連絡人, 記事`,
  allMail: `
    All Mail, All Messages
    Alle Nachrichten, Alle E-Mails
    Todos los mensajes
    Tous les messages
    Tutti i messaggi
    すべてのメール
    전체 보관함, 전체 메일
    Alle e-mail, Alle berichten
    Wszystkie wiadomości
    Todos os e-mails, Todo o correio
    Вся почта
    所有邮件, 所有郵件, 全部郵件`,
};
